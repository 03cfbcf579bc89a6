-- A script's globals are those of the generated definitions.
std = "lua54"
globals = { "frame", "state" }
read_globals = {}
for line in io.lines("docs/adit.d.lua") do
  local name = line:match("^function (%w+)") or line:match("^(%w+) = ")
  if name ~= "frame" and name ~= "state" then read_globals[#read_globals + 1] = name end
end
max_line_length = 120
exclude_files = { "target", "fuzz" }
-- Definitions set every global, name parameters that they do not use, and keep each help on one line.
files["docs/adit.d.lua"] = { ignore = { "121", "143", "212", "631" } }
