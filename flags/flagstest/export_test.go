package flagstest

// Awkward holds the pieces of text that the seeds must all have.
var Awkward = awkward

// TestSeeds is what Fuzz asks of a writer before it starts.
func (w Writer) TestSeeds() error {
	g, err := w.generator()
	if err != nil {
		return err
	}
	return w.testSeeds(g)
}
