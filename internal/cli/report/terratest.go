package report

import "path/filepath"

type terratestReport struct {
	Files []string `json:"files"`
}

// Terratest says which files init --terratest wrote into dir.
func (p Printer) Terratest(dir string, files []string, asJSON bool) error {
	p.Say("Wrote a test of every example. Run it with: go -C %s test ./...", dir)
	if !asJSON {
		return nil
	}
	var report terratestReport
	for _, file := range files {
		report.Files = append(report.Files, filepath.ToSlash(file))
	}
	return printJSON(p.Stdout, report)
}
