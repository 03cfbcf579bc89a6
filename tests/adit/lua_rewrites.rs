//! What the Lua shrinker and the cart packer call exact, against real Lua 5.3 and 5.4 on generated programs.

use std::collections::BTreeMap;

use adit_golf::internal::{Dialect, exact_lua_steps};

use crate::support::Folder;

/// `try` runs a program and its rewrites for three frames, each with fresh globals. `text` and `spr` log values, and the
/// cart's own `poke` and `poke4` show how TIC-80 reads them.
const HARNESS: &str = r#"
local say = trace or print
local function shown(value)
  if type(value) ~= 'number' then return type(value) == 'string' and value or type(value) == 'boolean' and tostring(value) or type(value) end
  return math.type(value) .. (value ~= value and 'nan' or value == 0 and 0 or ('%.17g'):format(value))
end
local function run(code)
  local log, seed, fuel, frames = {}, 1, 0, 0
  local function note(...)
    fuel = fuel + 1
    if fuel > 400 then error 'too long' end
    for index = 1, select('#', ...) do log[#log + 1] = shown((select(index, ...))) end
    log[#log + 1] = ';'
  end
  local globals = { text = note, spr = note, pairs = pairs, ipairs = ipairs, table = table, select = select, math = {} }
  for name, member in pairs(math) do globals.math[name] = member end
  function globals.math.random(low, high)
    seed = seed * 75 % 65537
    return high and low + seed % (high - low + 1) or low and 1 + seed % low or seed / 65537
  end
  function globals.time() return frames * 1000 / 60 end
  function globals.poke(at, value) poke(at, value) note(peek(at)) end
  function globals.poke4(at, value) poke4(at, value) note(peek4(at)) end
  function globals.load(text) return load(text, 'loaded', 't', globals) end
  local ok, problem = pcall(function()
    assert(load(code, 'program', 't', globals))()
    for _ = 1, 3 do (globals.TIC or globals.frame)(frames) frames = frames + 1 end
  end)
  return ok and table.concat(log, ' '), problem
end
local function try(number, original, ...)
  local expected = run(original)
  if not expected then return end
  say('ran ' .. number)
  for index, rewrite in ipairs { ... } do
    local got, problem = run(rewrite)
    if got ~= expected then return say(('differs %d %d %s'):format(number, index - 1, problem or '')) end
  end
end
"#;

/// `?` is a variable, `@` a number, `!` a condition and `$` a statement.
const ATOMS: &str =
    "? | ? | ? | ? | ? | ? | 1 | 2 | 0 | 16 | 17 | 1000 | 2.0 | .5 | 0.25 | 0x10 | 32639 | -1 | math.pi | t | t";
const NUMBERS: &str = "@+@ | @ - @ | @*@ | (@)*(@) | @/2 | @*.5 | @/@ | (@)//1 | (@)//4 | (@/3)//1 | @%16 | (@)%7 | - @ | @+-@ | @- -@ | \
    @*1 | @+0 | (@)^2 | 3*4 | 1/4 | 2^3 | @*2 | ?+? | math.floor(@) | math.floor(@/2) | math.floor(@/@) | math.abs(@) | \
    math.sin(@) | math.sin(@) | S(@) | math.max(@,@) | math.random() | math.random(1,9) | (! and @ or @) | f(@) | g(@,@) | \
    (h(@)) | list[1] | #list | (function(?) $ return @ end)(@) | select('#',h(@)) | (math.floor(@%9)&15) | \
    (#list<<1&7~3) | #('a'.. @) | CLOCK | ({@,h(@)})[2] | record.a";
const CONDITIONS: &str = "@<@ | @>@ | @==@ | @~=1 | #list<=2 | #list>=2 | #list%2==0 | #list%2~=0 | not(@<@) | not(@==@) | true | \
    false | ! and ! | (! or !) | unset | not unset | ?";
const STATEMENTS: &str = "LOG(@) | LOG(@,@) | LOG(?,?) | LOG(@,h(@)) | ?=@ | ?=@ | ?=@ | ?=? | local ?=@ | local ?=@ | local ?,?=@,@ | \
    ?,?=@,@ | ?,?=?,? | ?,?=h(@) | x=@ LOG(x) | y=@ $ LOG(y,y) | local u=@ $ LOG(u) | local u=@ if ! then LOG(u) end | \
    local u=@ for i=1,2 do $ LOG(u) end | local u if ! then u=@ end LOG(u) | dead=@ | local dead=f(@) | do $ $ end | \
    if ! then $ end | if ! then $ else $ end | if ! then $ elseif ! then $ else $ $ end | if ! then if ! then $ end end | \
    if ! then x=@ else x=@ end | if ! then LOG(?,@) else LOG(?,@) end | if ! then LOG(1) end | if ! then return end | \
    if ! then a=1 else a=unset end a=a or 3 | for ?=0,2 do $ $ end | for ?=1,2,1 do $ end | for i=0,2 do if ! then break end $ end | \
    for y=0,1 do for x=0,2 do $ LOG(x,y) end end | for a=0,1,.5 do $ end | for i=0,3 do LOG(i%7,i>=2,i==0,math.abs(i)) COLOR end | \
    for _,? in ipairs{@,@} do $ end | local n=0 while n<2 do n=n+1 $ end | local n=0 repeat local m=n n=n+1 $ until m>0 | \
    list[1]=@ | record.a=@ | table.insert(list,@) | f(@) | once(@,@) | \
    for i=1,2 do local ?=@ later[i]=function() ?=?+1 return ? end end LOG(later[1](),later[2]()) | \
    local function r(n) local k=n*2 if n>0 then r(n-1) end LOG(k) end r(2) | ;(LOG)('a\\n\"'..\"'\",[[]]..'\\0001') | \
    LOG(math.sin(?*3+1),math.sin(?*3+1)) | LOG((x*17+y)/3) $ LOG((x*17+y)/3) | COLOR | COLOR";
const COLORS: &str = "poke4(0,@) | poke4(0,(@)%16) | poke4(0,t*3%16) | poke4(0,(t-9)%16) | poke(0,math.floor(t*7)) | \
    poke(0,(t-2.5)//1) | poke4(0,-3) | poke(0,time()//3) | poke4(0,time()/3%16)";
const PROGRAMS: [&str; 4] = [
    "a=1 b=2.5 x=3 y=-4 t=0 S=math.sin function f(?) $ return @ end function g(x,y) return x*y+b end \
     function once(?,?) $ end function FRAME() t=t+1 $ $ $ end",
    "local a,b,x,y,t=1,2,3.5,4,0 local S=math.sin local function f(x) a=a+1 return x+a end local function g(a,b) return @ end \
     local function once(?) $ $ end FRAME=function(n) t=t+.5 $ $ LOG(a,n) end",
    "a,b=5,.5 m=math S=m.sin x=0 y=1 t=2 f=function(p) x=p return x*2 end g=load'x,y=... return x-y' once=f $ \
     function FRAME() t=CLOCK $ $ end",
    "a=3 b=1 t=1 S=math.cos function f(p) return p+1 end function g(p,q) return q end function once(p) LOG(p) end \
     function FRAME() x=t+1 y=a*2 $ $ $ end",
];
const START: &str = "list={1} record={a=2} later={} function h(p) return p,7 end ";

/// A xorshift generator.
struct Maker {
    state: u64,
    is_cart: bool,
    /// The program's own functions may not call each other, or they might never end.
    may_call: bool,
}

impl Maker {
    fn below(&mut self, count: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 20) as usize % count
    }

    fn one_of(&mut self, templates: &str, depth: usize) -> String {
        let templates: Vec<&str> = templates
            .split(" | ")
            .filter(|it| {
                self.may_call
                    || !["f(", "g(", "once("]
                        .iter()
                        .any(|call| it.starts_with(call) || it.contains(&format!("={call}")))
            })
            .collect();
        let template = templates[self.below(templates.len())];
        self.filled(template, depth)
    }

    fn filled(&mut self, template: &str, depth: usize) -> String {
        let color =
            if self.is_cart && template.contains("COLOR") { self.one_of(COLORS, depth + 1) } else { String::new() };
        let part = |mark: char| match mark {
            '?' => ["a", "b", "x", "y"][self.below(4)].into(),
            '@' if depth > 1 + self.below(3) => self.one_of(ATOMS, depth + 1),
            '@' => self.one_of(NUMBERS, depth + 1),
            '!' if depth > 3 => "a<b".into(),
            '!' => self.one_of(CONDITIONS, depth + 1),
            '$' if depth > 2 => self.one_of("LOG(?) | ?=@", depth + 1),
            '$' => self.one_of(STATEMENTS, depth + 1),
            other => other.into(),
        };
        template.chars().map(part).collect::<String>().replace("COLOR", &color)
    }

    fn program(&mut self) -> String {
        let template = PROGRAMS[self.below(PROGRAMS.len())];
        let [log, frame, clock] = if self.is_cart { ["spr", "TIC", "time()"] } else { ["text", "frame", "t*3"] };
        let (functions, rest) = template.split_at(template.find("FRAME").unwrap());
        let parts = [(functions, false), (rest, true)].map(|(part, may_call)| {
            self.may_call = may_call;
            self.filled(part, 0)
        });
        let text = parts.concat().replace("--", "- -");
        format!("{START}{text}").replace("LOG", log).replace("FRAME", frame).replace("CLOCK", clock)
    }
}

/// How often each kind of step was held against Lua.
fn hold_against_lua(is_cart: bool, batches: usize) -> BTreeMap<&'static str, usize> {
    const MOST_CODE: usize = 400 << 10;
    let words = if is_cart { ["spr", "time", "poke", "poke4"].as_slice() } else { &["text"] };
    let dialect = Dialect::new(is_cart, words.iter().map(|word| word.to_string()));
    let mut maker = Maker { state: 0x1234_5678_9abc, is_cart, may_call: false };
    let mut counts = BTreeMap::new();
    let folder = Folder::new();
    for _ in 0..batches * std::env::var("ADIT_MORE_CASES").map_or(1, |factor| factor.parse().unwrap()) {
        let mut cases = Vec::new();
        let mut harness = HARNESS.to_owned();
        while harness.len() < MOST_CODE {
            let mut text = maker.program();
            // Most rules meet a program that others have been at.
            for _ in 0..maker.below(12) {
                let mut steps = exact_lua_steps(&text, &dialect, 0).unwrap();
                text = steps.swap_remove(maker.below(steps.len())).1;
            }
            let steps = exact_lua_steps(&text, &dialect, 4).unwrap();
            let quoted: Vec<String> = [&text]
                .into_iter()
                .chain(steps.iter().map(|step| &step.1))
                .map(|it| format!("[===[{it} ]===]"))
                .collect();
            harness += &format!("try({},{})\n", cases.len(), quoted.join(","));
            cases.push((text, steps));
        }
        folder.write("a.lua", harness + if is_cart { "function TIC() end" } else { "function frame() end" });
        for line in folder
            .try_render(if is_cart { "a.lua --tic --timeout 20" } else { "a.lua --timeout 20" })
            .ok()
            .stdout
            .lines()
        {
            let words: Vec<&str> = line.split(' ').collect();
            let (text, steps) = &cases[words[1].parse::<usize>().unwrap()];
            if words[0] == "differs" {
                let (name, rewrite) = &steps[words[2].parse::<usize>().unwrap()];
                panic!("{line}\n'{name}' made\n{rewrite}\nof\n{text}");
            }
            steps.iter().for_each(|(name, _)| *counts.entry(*name).or_insert(0) += 1);
        }
    }
    counts
}

#[test]
fn every_exact_step_keeps_what_a_cart_does() {
    let counts = hold_against_lua(true, 12);
    assert!(counts.len() == 14 && counts.values().all(|&count| count >= 3), "{counts:?}");
}

#[test]
fn every_exact_step_keeps_what_a_script_does() {
    let counts = hold_against_lua(false, 5);
    assert!(counts.len() >= 13, "{counts:?}");
}
