"""Work out which verb a line means and who acts, when the line is written as an ordinary sentence."""
