package rostest

import (
	"flag"
	"log"
	"regexp"
	"slices"
)

// BenchMain is the main function of a benchmark that prints a table for one
// target. It parses the command line, with the flags -target and -only added.
func BenchMain(table func(t T, target Target, only *regexp.Regexp)) {
	name := flag.String("target", "humble-cyclone", "distribution and middleware")
	only := flag.String("only", "", "run only the rows that match this regular expression")
	flag.Parse()
	log.SetFlags(0)
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	targets := All()
	i := slices.IndexFunc(targets, func(t Target) bool { return t.String() == *name })
	if i < 0 {
		log.Fatalf("%s is not installed; these are: %v", *name, targets)
	}
	if err := Run(func(t T) { table(t, targets[i], pattern) }); err != nil {
		log.Fatal(err)
	}
}
