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
-- Carts have TIC-80's globals, and a golfed one is a single line that keeps its variables in more of them.
stds.cart = { globals = { "TIC", "BOOT", "BDR" }, read_globals = {} }
for name in ("circ cls elli fft line memcpy memset pix poke poke4 rect time ttri vbank"):gmatch("%S+") do
  table.insert(stds.cart.read_globals, name)
end
for _, cart in ipairs { "scripts/sundown.lua", "scripts/twister.lua", "hosts/tic/src/template.lua" } do
  files[cart] = { std = "lua53+cart" }
end
files["scripts/tunnel-256.lua"] = { std = "lua53+cart", allow_defined = true, max_line_length = 256 }
-- Definitions set every global, name parameters that they do not use, and keep each help on one line.
files["docs/adit.d.lua"] = { ignore = { "121", "143", "212", "631" } }
-- The runtime of `export` defines the API itself, and its files share the globals that start with an underscore.
files["golf/tools/src/compile/runtime"] = {
  globals = read_globals, read_globals = { "native", "inline" }, ignore = { "11./_.+", "121", "122" },
}
