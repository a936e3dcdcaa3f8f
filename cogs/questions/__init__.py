"""Commands and screens for question packs, question reports and attribution."""
