package emit

func (r renderer) versions(w *hclWriter) { r.requirements(w, "") }

func (r renderer) requirements(w *hclWriter, providerComment string) {
	w.open("terraform {")
	w.key("required_version").line(quote(">= " + r.RequiredVersion))
	w.gap()
	w.open("required_providers {")
	if providerComment != "" {
		w.comment(providerComment)
	}
	w.key(r.Provider.LocalName()).open("{")
	w.key("source").line(quote(r.Provider.Address.String()))
	if constraint := r.Provider.VersionConstraint(); constraint != "" {
		w.key("version").line(quote(constraint))
	}
	w.close("}")
	w.close("}")
	w.close("}")
}
