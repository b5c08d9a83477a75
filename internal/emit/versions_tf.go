package emit

func (r renderer) versions(w *hclWriter) {
	w.open("terraform {")
	w.key("required_version").line(quote(">= " + r.RequiredVersion))
	w.gap()
	w.open("required_providers {")
	w.key(r.Provider.LocalName()).open("{")
	w.key("source").line(quote(r.Provider.Address.String()))
	if constraint := r.Provider.VersionConstraint(); constraint != "" {
		w.key("version").line(quote(constraint))
	}
	w.close("}")
	w.close("}")
	w.close("}")
}
