package report

import (
	"encoding/xml"
	"strings"

	"tfmodgen/internal/check/verify"
)

type junitSuites struct {
	XMLName  xml.Name   `xml:"testsuites"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Suite    junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	// Errors is required by JUnit's schema. It stays 0: a run that cannot judge an example writes no report.
	Errors int         `xml:"errors,attr"`
	Cases  []junitCase `xml:"testcase"`
}

type junitCase struct {
	Module  string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit gives the results as the XML that CI systems show, with one test case for each example,
// and one for each module with unplanned members.
func JUnit(results []verify.Result) ([]byte, error) {
	suite := junitSuite{Name: "tfmodgen verify", Tests: len(results)}
	for _, result := range results {
		test := junitCase{Module: result.Module, Name: result.Module + "/examples/" + result.Name}
		switch result.Status {
		case verify.Failed:
			var lines []string
			for _, problem := range result.Problems {
				lines = append(lines, problem.String())
			}
			test.Failure = &junitFailure{Message: lines[0], Text: strings.Join(lines, "\n")}
			suite.Failures++
		case verify.Validated:
			test.Output = "Validated, not planned: " + result.Reason + "."
		}
		if result.Cached {
			test.Output = strings.TrimSpace("Cached: it passed before, and was not run again. " + test.Output)
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, unplanned := range verify.FindUnplanned(results) {
		failure := &junitFailure{Message: "No example makes these members.", Text: strings.Join(unplanned.Members, "\n")}
		test := junitCase{Module: unplanned.Module, Name: unplanned.Module + " (unplanned members)", Failure: failure}
		suite.Cases = append(suite.Cases, test)
		suite.Tests++
		suite.Failures++
	}
	text, err := xml.MarshalIndent(junitSuites{Tests: suite.Tests, Failures: suite.Failures, Suite: suite}, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}
