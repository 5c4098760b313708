"""The parts that screens are made of: views together with their controls."""
