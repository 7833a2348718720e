// Trace runs conformance cases through the engine. It reads cases from standard
// input, one JSON object a line, and writes each back with the "expect" that
// the engine produced. With -v, errors come with their message. The format is
// described in testdata/README.md.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	verbose := flag.Bool("v", false, "add error messages")
	flag.Parse()
	if err := trace(os.Stdin, os.Stdout, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "trace:", err)
		os.Exit(1)
	}
}

func trace(in io.Reader, out io.Writer, verbose bool) error {
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for {
		var line json.RawMessage
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var c testCase
		var fields map[string]json.RawMessage
		if err := errors.Join(json.Unmarshal(line, &c), json.Unmarshal(line, &fields)); err != nil {
			return err
		}
		result, err := c.run()
		if err != nil {
			return fmt.Errorf("%s: %w", c.ID, err)
		}
		if !verbose {
			result.Message = ""
		}
		delete(fields, "fault")
		if fields["expect"], err = json.Marshal(result); err != nil {
			return err
		}
		if err := encoder.Encode(fields); err != nil {
			return err
		}
	}
}
