//! Finds a global that packing would take away. Under `eval`, a top-level `let`, `const` or `class` is local, and in
//! strict code so is a `var` or a function.

use crate::javascript::{Exposure, Kind, Node, Tree, Variable, is_on_the_page};

/// The variables that JS1k's shim gives to an entry.
pub(super) const SHIM_GLOBALS: [&str; 4] = ["a", "b", "c", "d"];

/// Why the program cannot run under `eval`, and what would let it.
pub(super) fn lost_under_eval(code: &str) -> Option<String> {
    let tree = Tree::parse_script(code)?;
    let exposure = Exposure::new(&tree, "c");
    let is_strict_directive = |node: &Node| node.kind() == Kind::Directive && node.text().contains("use strict");
    let is_strict = tree.root().children().iter().any(is_strict_directive);
    exposure.variables.iter().filter(|variable| variable.home.is_none()).find_map(|variable| {
        let name = variable.name;
        let binding = declaration_of(&tree, variable)?;
        let declaration = binding.ancestors().find(|it| it.is_declared() || it.kind() == Kind::Declaration)?;
        if declaration.kind() != Kind::Function && !declaration.is_var() {
            let advice = "declare it with var, or give the timer a function";
            let is_lost = exposure.is_reached_by_code(name);
            return is_lost.then(|| format!("under eval, code in a string would not see {name}; {advice}"));
        }
        let is_deleted = |mention: &Node| mention.outer().parent().is_some_and(|it| it.kind() == Kind::Unary("delete"));
        if variable.mentions.iter().any(is_deleted) {
            return Some(format!("under eval, `delete {name}` would succeed; remove it"));
        }
        let is_lost = is_strict && (exposure.is_reached_as_global(name) || is_shared_with_the_page(variable));
        is_lost.then(|| format!("under eval, 'use strict' would keep {name} from being global; remove that directive"))
    })
}

/// The `var e` in a `catch(e)` declares a global too, though it does not mention it.
fn declaration_of<'a>(tree: &'a Tree, global: &Variable<'a>) -> Option<Node<'a>> {
    let is_top_level_var = |binding: &Node| {
        binding.function_depth() == 0
            && binding.ancestors().find(|it| it.kind() == Kind::Declaration).is_some_and(Node::is_var)
    };
    let mentions = global.mentions.iter().copied().chain(tree.mentions(global.name).filter(is_top_level_var));
    mentions.into_iter().find(|mention| mention.kind() == Kind::Binding)
}

/// A handler, or a variable that starts with the page's value.
fn is_shared_with_the_page(variable: &Variable) -> bool {
    let first = variable.mentions[0];
    let has_own_value = first.kind() == Kind::Binding
        && first.next().is_some_and(|value| value.inside().all(|node| node.text() != variable.name));
    let is_given = SHIM_GLOBALS.contains(&variable.name) || variable.name.len() > 1 && is_on_the_page(variable.name);
    is_given && (variable.name.starts_with("on") || !has_own_value)
}
