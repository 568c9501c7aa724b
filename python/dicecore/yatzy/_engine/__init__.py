"""The bridge to the native module: compiled rules, and the tables that are solved from them."""
