//! The small words, in Lua, in `shade` and in formulas.
