"""Find animals and days that behave alike."""
