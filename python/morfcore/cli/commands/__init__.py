"""One module for each native command. `table` names them."""
