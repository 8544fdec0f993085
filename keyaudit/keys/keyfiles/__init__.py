"""Key and certificate files. All but `recognise` need the `keyfiles` extra."""
