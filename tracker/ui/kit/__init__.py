"""What every page is built from: keys, rows, modes, forms and the Textual widgets that paint them."""
