//! Lets a loop give the context's members short names, from a few of their letters.

use crate::javascript::{Exposure, Kind, Node, Tree, words};

/// Those that the host makes in JavaScript, and that every browser has.
const MORE_MEMBERS: &str = "canvas createImageData createLinearGradient createPattern createRadialGradient \
    getImageData measureText putImageData";
/// Those that only some browsers have. They take short names too, but are never replaced.
const RARE_MEMBERS: &str = "createConicGradient direction drawFocusIfNeeded filter fontKerning fontStretch \
    fontVariantCaps getContextAttributes getTransform imageSmoothingQuality isContextLost lang letterSpacing \
    mozImageSmoothingEnabled mozTextStyle reset textRendering webkitBackingStorePixelRatio \
    webkitImageSmoothingEnabled webkitLineDash webkitLineDashOffset wordSpacing";
const TAKEN: &str = "a b c d do if in for let new top try var NaN";
const INDICES: usize = 20;
const MOST_VERSIONS: usize = 4;

/// What the loop stores under each short name.
#[derive(Clone, Copy, PartialEq)]
enum Store {
    /// `c.fillRect()` becomes `c.fc()`.
    Method,
    /// `x.fillStyle` becomes `x[c.fy]`, whatever `x` is.
    Name,
    /// It becomes `x[fy]`.
    GlobalName,
}

/// A rewritten program.
pub(super) struct Hashed {
    pub code: String,
    /// The short names that have one letter, which no variable may take.
    pub letters: String,
}

struct Use<'a> {
    name: &'a str,
    dot: usize,
    is_context_call: bool,
}

/// A letter that is missing reads "undefined", unless it is in brackets.
fn short(name: &str, indices: &[usize], has_brackets: bool) -> String {
    indices
        .iter()
        .map(|&index| name.get(index..=index).unwrap_or(if has_brackets { "" } else { "undefined" }))
        .collect()
}

/// One of the program's own, if it cannot be seen before it is set: reading a global that nothing declares would throw.
fn loop_variable(tree: &Tree, context: &str) -> Option<String> {
    let is_declared =
        |node: Node| node.kind() == Kind::Binding && !node.ancestors().any(|it| it.kind() == Kind::Parameters);
    let is_tested = |node: Node| node.parent().is_some_and(|parent| parent.kind() == Kind::Unary("typeof"));
    let is_safe = |name: &String| {
        name != context
            && !tree.of_kind(Kind::Member).any(|it| it.text().ends_with(&format!(".{name}")))
            && !tree.mentions(name).any(|it| is_declared(it) || is_tested(it))
    };
    let names = ('e'..='z').chain('A'..='Z').map(String::from).filter(is_safe);
    names.max_by_key(|name| (tree.text.matches(&format!("for({name}")).count(), tree.mentions(name).count()))
}

/// The most promising rewrites. A short name is used only if no other member has it, so the loop's order does not
/// matter.
pub(super) fn hashed(exposure: &Exposure, context: &str) -> Vec<Hashed> {
    let tree = exposure.tree;
    let rare = || RARE_MEMBERS.split_whitespace();
    let code = tree.text.as_str();
    let mut members: Vec<&str> = adit_dweet::internal::context_members().map(|(name, _)| name).collect();
    members.extend(MORE_MEMBERS.split_whitespace().chain(rare()));
    members.sort();
    members.dedup();
    let uses = tree.of_kind(Kind::Member).filter_map(|member| {
        let (before, name) = member.text().rsplit_once('.')?;
        let is_context_call = before == context && member.place() == 0 && member.parent()?.kind() == Kind::Call;
        let is_usable = members.contains(&name)
            && !before.ends_with('?')
            && rare().all(|rare| rare != name)
            && !exposure.is_in_unknown_with(member);
        is_usable.then_some(Use { name, dot: member.span().start + before.len(), is_context_call })
    });
    let mut uses: Vec<Use> = uses.collect();
    uses.sort_by_cached_key(|it| std::cmp::Reverse(it.dot));
    // The loop goes first, where it needs the context, and would undo a "use strict".
    let is_given = match tree.mentions(context).next() {
        Some(first) if ["a", "c"].contains(&context) => !first.is_target(),
        first => first.is_some() && !tree.is_ever_assigned(context),
    } && !code.contains("use strict");
    // A loop of the program's own over the members would meet the short names too.
    let is_listed = tree.mentions(context).any(|it| it.outer().parent().is_some_and(|it| it.kind() == Kind::ForEach));
    let has_with = tree.of_kind(Kind::With).next().is_some();
    let Some(key) = loop_variable(tree, context).filter(|_| is_given) else { return Vec::new() };
    let taken: Vec<&str> = words(code).chain(TAKEN.split(' ')).filter(|word| word.len() <= 3).collect();

    let pairs = (0..3).flat_map(|first| (0..INDICES).map(move |second| vec![first, second]));
    let triples = pairs.clone().flat_map(|pair| (pair[1] + 1..INDICES).map(move |third| vec![pair[0], pair[1], third]));
    let hashes: Vec<_> = pairs.chain(triples).flat_map(|indices| [(indices.clone(), false), (indices, true)]).collect();
    let mut versions = Vec::new();
    for store in [Store::Method, Store::Name, Store::GlobalName] {
        let uses: Vec<&Use> = uses.iter().filter(|it| it.is_context_call || store != Store::Method).collect();
        let mut names: Vec<&str> = uses.iter().map(|it| it.name).collect();
        names.sort();
        names.dedup();
        let rated = hashes.iter().filter_map(|(indices, has_brackets)| {
            let shorts: Vec<String> = members.iter().map(|member| short(member, indices, *has_brackets)).collect();
            let is_sure = |it: &String| it.len() <= 3 && shorts.iter().filter(|other| *other == it).count() == 1;
            let new = names.iter().map(|&name| (name, short(name, indices, *has_brackets)));
            let new: Vec<_> = new.filter(|(name, short)| is_sure(short) && name.len() > short.len() + 2).collect();
            let letter = |&index: &usize| {
                if *has_brackets && index > 2 { format!("[{key}[{index}]]") } else { format!("{key}[{index}]") }
            };
            let letters = indices.iter().map(letter).collect::<Vec<_>>().join("+");
            let saved: usize = new.iter().map(|(name, short)| name.len() - short.len() - 1).sum();
            let hides = |short: &str| {
                (store == Store::GlobalName || has_with) && taken.contains(&short) || members.contains(&short)
            };
            let single: String = shorts.iter().filter(|short| short.len() == 1).map(String::as_str).collect();
            let cost = letters.len() as isize - saved as isize;
            (!shorts.iter().any(|short| hides(short))).then_some((cost, letters, new, single))
        });
        let mut ranked: Vec<_> =
            rated.filter(|_| store == Store::GlobalName || !tree.is_ever_assigned(context) && !is_listed).collect();
        ranked.sort();
        for (_, letters, new, single) in ranked.into_iter().take(MOST_VERSIONS) {
            let mut code = code.to_owned();
            for (it, (_, short)) in uses.iter().filter_map(|it| Some((it, new.iter().find(|new| new.0 == it.name)?))) {
                let spelt = match store {
                    Store::Method => format!(".{short}"),
                    Store::Name => format!("[{context}.{short}]"),
                    Store::GlobalName => format!("[{short}]"),
                };
                code.replace_range(it.dot..=it.dot + it.name.len(), &spelt);
            }
            let owner = if store == Store::GlobalName { "this" } else { context };
            let value = if store == Store::Method { format!("{context}[{key}]") } else { key.clone() };
            let code = format!("for({key} in {context}){owner}[{letters}]={value};{code}");
            versions.push(Hashed { code, letters: single });
        }
    }
    versions
}
