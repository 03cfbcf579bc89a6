//! What is declared or assigned to. A pattern is read as the array or the object that it looks like.

use oxc_ast::ast;

use super::Reader;
use crate::minify::syntax::{Kind, Node};

impl Reader<'_> {
    fn defaulted(&mut self, target: Node, default: Option<&ast::Expression>) -> Node {
        match default {
            Some(default) => Kind::Defaulted.with([target, self.expression(default)]),
            None => target,
        }
    }

    pub(super) fn parameters(&mut self, parameters: &ast::FormalParameters) -> Node {
        let mut items = Vec::new();
        for parameter in &parameters.items {
            let target = self.binding(&parameter.pattern);
            items.push(self.defaulted(target, parameter.initializer.as_deref()));
        }
        items.extend(parameters.rest.as_ref().map(|it| Kind::Spread.with([self.binding(&it.rest.argument)])));
        Kind::Parameters.with(items)
    }

    pub(super) fn binding(&mut self, pattern: &ast::BindingPattern) -> Node {
        let (kind, mut items, rest): (_, Vec<Node>, _) = match pattern {
            ast::BindingPattern::BindingIdentifier(it) => return self.name(&it.name),
            ast::BindingPattern::AssignmentPattern(it) => {
                return Kind::Defaulted.with([self.binding(&it.left), self.expression(&it.right)]);
            }
            ast::BindingPattern::ArrayPattern(it) => {
                let items = it.elements.iter().map(|item| item.as_ref().map(|it| self.binding(it)).unwrap_or_default());
                (Kind::Array, items.collect(), &it.rest)
            }
            ast::BindingPattern::ObjectPattern(it) => {
                let items = it.properties.iter();
                let items =
                    items.map(|it| Kind::Property.with([self.key(&it.key, it.computed), self.binding(&it.value)]));
                (Kind::Object, items.collect(), &it.rest)
            }
        };
        items.extend(rest.as_ref().map(|rest| Kind::Spread.with([self.binding(&rest.argument)])));
        kind.with(items)
    }

    pub(super) fn simple_target(&mut self, target: &ast::SimpleAssignmentTarget) -> Node {
        match target {
            ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => self.name(&it.name),
            other => self.member(other.as_member_expression()),
        }
    }

    pub(super) fn target(&mut self, target: &ast::AssignmentTarget) -> Node {
        let (kind, mut items, rest): (_, Vec<Node>, _) = match target {
            ast::AssignmentTarget::ArrayAssignmentTarget(it) => {
                let items = it.elements.iter().map(|item| item.as_ref().map(|it| self.item(it)).unwrap_or_default());
                (Kind::Array, items.collect(), &it.rest)
            }
            ast::AssignmentTarget::ObjectAssignmentTarget(it) => {
                (Kind::Object, it.properties.iter().map(|property| self.property(property)).collect(), &it.rest)
            }
            simple => return self.simple_target(simple.to_simple_assignment_target()),
        };
        items.extend(rest.as_ref().map(|rest| Kind::Spread.with([self.target(&rest.target)])));
        kind.with(items)
    }

    fn item(&mut self, item: &ast::AssignmentTargetMaybeDefault) -> Node {
        match item {
            ast::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                Kind::Defaulted.with([self.target(&it.binding), self.expression(&it.init)])
            }
            plain => self.target(plain.to_assignment_target()),
        }
    }

    fn property(&mut self, property: &ast::AssignmentTargetProperty) -> Node {
        Kind::Property.with(match property {
            ast::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let target = self.name(&it.binding.name);
                [Kind::Text(it.binding.name.as_str().into()).alone(), self.defaulted(target, it.init.as_ref())]
            }
            ast::AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                [self.key(&it.name, it.computed), self.item(&it.binding)]
            }
        })
    }
}
