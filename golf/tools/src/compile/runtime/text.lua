-- Text, in the browser's monospaced font. A fixed canvas has adit's 8 by 8 letters, if there is room for them.

local ADVANCE, LINE_HEIGHT, BASELINE = 1233 / 2048, 1.25, 0.85

---@type fun(words: string|number): string
local readable = inline(function(words) return _HAS_BYTES and native.readable(tostring(words)) or tostring(words) end)

---@type fun(size?: number): number
local cell_size = inline(function(size)
  if _is_fixed then return max(floor((size or 8) / 8 + 0.5), 1) * 8 end
  return size or (_IS_FAITHFUL and max(H / 24, 12) or H / 24)
end)

---@type fun(words: string, each: fun(line: string, row: integer)): integer
local each_line = inline(function(words, each)
  if not _HAS_LINE_ENDS then
    each(words, 0)
    return 1
  end
  local lines = native.pure("object", [[@1.replaceAll('\t','    ').replace(/\n$/,'').split('\n')]], words)
  local count = native.pure("integer", "@1.length", lines)
  for row = 0, count - 1 do each(native.pure("string", "@1[@2]", lines, row), row) end
  return count
end)

---@type fun(words: string, size: number): number, number
local function extent(words, size)
  local longest = 0
  local count = each_line(words, function(line) longest = max(longest, #line) end)
  if _is_fixed then return longest * size, count * size end
  return longest * (size * ADVANCE), count * (size * LINE_HEIGHT)
end

---@type fun(words: string, x: number, y: number, size: number, align: string)
local write_in_dots = inline(function(words, x, y, size, align)
  each_line(words, function(line, row)
    local left, top = floor(x - #line * size * (align == "center" and 0.5 or align == "right" and 1 or 0)), floor(y)
    for column = 0, #line - 1 do
      local letter = native.pure("string", "@1[@2]", line, column)
      local place = native.pure("integer", "@1.indexOf(@2)", native.letters(words), letter)
      for dot = 0, 63 do
        local digit = native.pure("integer", "+('0x'+@1[@2])", native.dots(), place * 16 + dot // 4)
        if native.within(digit, 0, 15) >> dot % 4 & 1 > 0 then
          native.draw("context.fillRect(@1,@2,@3,@4)", left + (column * 8 + dot % 8) * (size / 8),
            top + (row * 8 + dot // 8) * (size / 8), size / 8, size / 8)
        end
      end
      if _HAS_BYTES and place < 0 then
        native.draw("context.font=@1+'px monospace',context.fillText(@2,@3,@4,@5)", size, letter, left + column * size,
          top + (row + BASELINE) * size, size)
      end
    end
  end)
end)

---@type fun(words: string, x: number, y: number, css: string, size: number, align: string)
local function write(words, x, y, css, size, align)
  _fill_with(css)
  if _is_fixed and _IS_GENEROUS then return write_in_dots(words, x, y, size, align) end
  if _is_fixed then
    native.draw("context.font=`bold ${@1}px monospace`,context.letterSpacing=@2+'px'", size * 1.25, size / 4)
  else
    native.draw("context.font=@1+'px monospace'", size)
  end
  if _HAS_ALIGNMENTS then native.draw("context.textAlign=@1", align) end
  each_line(words, function(line, row)
    local lines = BASELINE + row * (_is_fixed and 1 or LINE_HEIGHT)
    native.draw("context.fillText(@1,@2,@3)", line, _snap(x), _snap(y) + size * lines)
  end)
end

---@type fun(words: string|number, x: number, y: number, color?: Color, size?: number, align?: string): number
text = inline(function(words, x, y, color, size, align)
  words, size = readable(words), cell_size(size)
  write(words, x, y, color and _css(color) or "#fff", size, native.lowercase(align or "left"))
  return (extent(words, size))
end)

---@type fun(words: string|number, size?: number): number, number
measure = inline(function(words, size) return extent(readable(words), cell_size(size)) end)
