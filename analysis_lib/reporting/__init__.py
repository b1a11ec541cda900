"""Parameters, sentences, tables and output files of a notebook run."""
