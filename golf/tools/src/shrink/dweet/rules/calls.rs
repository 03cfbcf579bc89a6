//! A function's variables, where runs show that they need not be its own.

use super::context::{Context, free_names};
use crate::javascript::{Kind, Node};
use crate::shrink::dweet::edit::Edit;

/// `(a=>a*a)(b)` is `b*b`, or `(a=b,a*a)`.
pub(super) fn dissolved(context: &Context) -> Vec<Edit> {
    context.each(|call| {
        let parts = Some(call.children()).filter(|_| call.kind() == Kind::Call)?;
        let (arrow, arguments) = (parts[0].bare(), &parts[1..]);
        let [_, body] = arrow.parts().filter(|_| arrow.kind() == Kind::Arrow)?;
        // Braces around one expression stay if the function gives nothing.
        let body = match &body.children()[..] {
            _ if body.kind() != Kind::Body => body,
            [only]
                if let [expression] = only.children()[..]
                    && only.text().starts_with(expression.text()) =>
            {
                expression
            }
            _ => return None,
        };
        let mut names = free_names(&context.exposure, context.tree.root());
        let mut assignments = String::new();
        let mut edit = Edit::default();
        for (place, parameter) in arrow.children()[0].children().into_iter().enumerate() {
            let is_it = |mentions: &[Node]| mentions[0].span() == parameter.span();
            let uses = &context.exposure.variables.iter().find(|variable| is_it(&variable.mentions))?.mentions[1..];
            let is_only_read = !uses.iter().any(|mention| mention.is_target());
            let new = match arguments.get(place) {
                Some(argument) if is_only_read && (uses.len() < 2 || argument.text().len() == 1) => {
                    argument.text().into()
                }
                argument => {
                    let name = names.next()?;
                    assignments.extend(argument.map(|argument| format!("{name}={},", argument.text())));
                    name
                }
            };
            let replaced =
                |&mention: &Node| if new.len() == 1 { Edit::replace(mention, &new) } else { Edit::swap(mention, &new) };
            edit = edit.and(uses.iter().map(replaced).collect());
        }
        let before = Edit::at(call.span().start..body.span().start, format!("({assignments}"));
        Some([before.and(edit).and(Edit::at(body.span().end..call.span().end, ")"))])
    })
}

/// `let b=a+1` is `a+=1`, if `a` is not needed after that. So a recursive function needs no variable of its own.
pub(super) fn reused(context: &Context) -> Vec<Edit> {
    context.each(|declaration| {
        let [declarator] = declaration.parts().filter(|_| declaration.kind() == Kind::Declaration)?;
        let [name, value] = declarator.parts()?;
        let variables = &context.exposure.variables;
        let new = variables.iter().find(|variable| variable.mentions[0].id == name.id)?;
        let ends_here =
            move |mentions: &[Node]| mentions.last().is_some_and(|last| value.span().contains(&last.span().start));
        let spent = variables.iter().filter(move |old| old.home.is_some() && ends_here(&old.mentions));
        Some(spent.map(move |old| {
            let renamed: Edit = new.mentions.iter().map(|&mention| Edit::replace(mention, old.name)).collect();
            Edit::at(declaration.span().start..name.span().start, " ").and(renamed)
        }))
    })
}
