//! Lets a loop give the context's members short names, from a few of their letters.

use super::rename::{parsed, words};
use crate::error::Result;
use crate::shrink::tree::Kind;

/// Those of browsers that our own context lacks.
const OTHER_MEMBERS: &str = "canvas createConicGradient createImageData createLinearGradient createPattern \
    createRadialGradient direction drawFocusIfNeeded fontKerning fontStretch fontVariantCaps getContextAttributes \
    getImageData getTransform imageSmoothingQuality isContextLost lang measureText mozImageSmoothingEnabled \
    mozTextStyle putImageData textRendering webkitBackingStorePixelRatio webkitImageSmoothingEnabled webkitLineDash \
    webkitLineDashOffset wordSpacing";
const INDICES: usize = 20;
const MOST_VERSIONS: usize = 3;

/// The short name, which is nothing if it would hold "undefined".
fn short(name: &str, indices: &[usize]) -> Option<String> {
    let letter = |index: &usize| name.get(*index..=*index);
    Some(letter(&indices[0])?.to_owned() + &indices[1..].iter().filter_map(letter).collect::<String>())
}

/// The most promising rewrites. A short name is used only if no other member has it, so the loop's order does not matter.
pub(super) fn hashed(code: &str, context: &str) -> Result<Vec<String>> {
    let tree = parsed(code)?;
    let mut members: Vec<&str> = adit_dweet::internal::context_members().map(|(name, _)| name).collect();
    members.extend(OTHER_MEMBERS.split_whitespace());
    members.sort();
    members.dedup();
    // Each use's name, where that stands, and whether it is called.
    let uses = tree.mentions(context).filter_map(|node| {
        let member = node.parent().filter(|parent| parent.kind() == Kind::Member)?;
        let name = member.text().strip_prefix(context)?.strip_prefix('.').filter(|name| members.contains(name))?;
        Some((name, node.span().end, member.place() == 0 && member.parent()?.kind() == Kind::Call))
    });
    let uses: Vec<(&str, usize, bool)> = uses.collect();
    let key = "ijklmnpqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
        .chars()
        .map(String::from)
        .find(|key| words(code).all(|word| word != key));
    let Some(key) = key.filter(|_| !uses.is_empty() && !tree.is_ever_assigned(context)) else { return Ok(Vec::new()) };
    let mut names: Vec<(&str, bool)> = uses.iter().map(|&(name, _, is_called)| (name, is_called)).collect();
    names.sort();
    names.dedup();

    let pairs = (0..4).flat_map(|first| (0..INDICES).map(move |second| vec![first, second]));
    let triples = pairs.clone().flat_map(|pair| (pair[1] + 1..INDICES).map(move |third| vec![pair[0], pair[1], third]));
    let mut versions = Vec::new();
    // The loop stores either each method, or each member's name.
    for stores_names in [false, true] {
        let mut ranked = Vec::new();
        for indices in pairs.clone().chain(triples.clone()) {
            let shorts: Vec<Option<String>> = members.iter().map(|member| short(member, &indices)).collect();
            let is_sure = |it: &String| {
                shorts.iter().flatten().filter(|other| *other == it).count() == 1 && !members.contains(&&**it)
            };
            let usable = names.iter().filter(|(_, is_called)| stores_names || *is_called);
            let new: Vec<(&str, String)> =
                usable.filter_map(|&(name, _)| Some((name, short(name, &indices).filter(is_sure)?))).collect();
            // Without brackets, a letter that is missing reads "undefined".
            let is_missing = |index: usize| new.iter().any(|(name, _)| name.len() <= index);
            let letter = |&index: &usize| {
                if is_missing(index) { format!("[{key}[{index}]]") } else { format!("{key}[{index}]") }
            };
            let letters = indices.iter().map(letter).collect::<Vec<_>>().join("+");
            let saved: usize = new
                .iter()
                .map(|(name, short)| name.len().saturating_sub(short.len() + usize::from(stores_names)))
                .sum();
            ranked.push((letters.len() as isize - saved as isize, letters, new));
        }
        ranked.sort();
        for (_, letters, new) in ranked.into_iter().take(MOST_VERSIONS) {
            let mut code = code.to_owned();
            for &(name, dot, is_called) in uses.iter().rev() {
                match new.iter().find(|(old, _)| *old == name) {
                    Some((_, short)) if stores_names => {
                        code.replace_range(dot..=dot + name.len(), &format!("[{context}.{short}]"))
                    }
                    Some((_, short)) if is_called => code.replace_range(dot + 1..=dot + name.len(), short),
                    _ => {}
                }
            }
            let value = if stores_names { key.clone() } else { format!("{context}[{key}]") };
            versions.push(format!("for({key} in {context}){context}[{letters}]={value};{code}"));
        }
    }
    Ok(versions)
}
