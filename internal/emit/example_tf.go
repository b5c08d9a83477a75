package emit

// example declares the provider itself, because a mock attaches only to a provider that the root requires.
func (r renderer) example(w *hclWriter) {
	r.versions(w)
	w.gap()
	r.exampleCall(w, "../..")
}

func (r renderer) exampleCall(w *hclWriter, source string) {
	if r.ExampleProblem != "" {
		w.comment("This example does not plan yet: " + r.ExampleProblem)
	}
	r.openCall(w, source)
	w.members(r.Example, func(name string) string { return name })
	w.close("}")
}

func (r renderer) openCall(w *hclWriter, source string) {
	w.open("module ", quote(r.Type), " {")
	w.key("source").line(quote(source))
	w.gap()
}
