//! Expressions, functions and classes.

use oxc_ast::ast::{self, Expression as Js};

use super::Reader;
use crate::minify::syntax::{Flavor, Kind, Node};

const NEW_SYNTAX: &str = "syntax that the minifier does not know";

impl Reader<'_> {
    pub(super) fn optional(&mut self, expression: Option<&Js>) -> Node {
        expression.map(|expression| self.expression(expression)).unwrap_or_default()
    }

    fn of<const N: usize>(&mut self, kind: Kind, operands: [&Js; N]) -> Node {
        kind.with(operands.map(|operand| self.expression(operand)))
    }

    pub(super) fn expression(&mut self, expression: &Js) -> Node {
        match expression {
            Js::BooleanLiteral(it) => Kind::Boolean(it.value).alone(),
            Js::NullLiteral(_) => Kind::Null.alone(),
            Js::NumericLiteral(it) => Kind::Number(it.value).alone(),
            Js::BigIntLiteral(it) => self.verbatim(it.span),
            Js::RegExpLiteral(it) => self.verbatim(it.span),
            Js::StringLiteral(it) if it.lone_surrogates => self.verbatim(it.span),
            Js::StringLiteral(it) => Kind::Text(it.value.as_str().into()).alone(),
            Js::TemplateLiteral(it) => match &it.quasis[..] {
                [only] if let (Some(text), false) = (&only.value.cooked, only.lone_surrogates) => {
                    Kind::Text(text.as_str().into()).alone()
                }
                _ => self.template(it),
            },
            Js::TaggedTemplateExpression(it) => Kind::Tagged.with([self.expression(&it.tag), self.template(&it.quasi)]),
            Js::Identifier(it) => self.name(&it.name),
            Js::ThisExpression(_) => Kind::This.alone(),
            Js::Super(_) => Kind::Meta("super").alone(),
            Js::NewTarget(_) => Kind::Meta("new.target").alone(),
            Js::ArrayExpression(it) => self.array(it),
            Js::ObjectExpression(it) => self.object(it),
            Js::FunctionExpression(it) => self.function(it),
            Js::ArrowFunctionExpression(it) => self.arrow(it),
            Js::ClassExpression(it) => self.class(it),
            Js::AssignmentExpression(it) => {
                Kind::Assign(it.operator.as_str()).with([self.target(&it.left), self.expression(&it.right)])
            }
            Js::UpdateExpression(it) => {
                let kind = Kind::Update { operator: it.operator.as_str(), is_prefix: it.prefix, is_unused: false };
                kind.with([self.simple_target(&it.argument)])
            }
            Js::AwaitExpression(it) => self.of(Kind::Unary("await"), [&it.argument]),
            Js::UnaryExpression(it) => self.of(Kind::Unary(it.operator.as_str()), [&it.argument]),
            Js::BinaryExpression(it) => self.of(Kind::Binary(it.operator.as_str()), [&it.left, &it.right]),
            Js::LogicalExpression(it) => self.of(Kind::Logical(it.operator.as_str()), [&it.left, &it.right]),
            Js::PrivateInExpression(it) => {
                Kind::Binary("in").with([self.verbatim(it.left.span), self.expression(&it.right)])
            }
            Js::ConditionalExpression(it) => self.of(Kind::Conditional, [&it.test, &it.consequent, &it.alternate]),
            Js::SequenceExpression(it) => {
                Kind::Sequence.with(it.expressions.iter().map(|item| self.expression(item)).collect::<Vec<_>>())
            }
            Js::YieldExpression(it) => {
                Kind::Yield(if it.delegate { "yield*" } else { "yield" }).with([self.optional(it.argument.as_ref())])
            }
            Js::CallExpression(it) => self.call(Kind::Call { is_optional: it.optional }, &it.callee, &it.arguments),
            Js::NewExpression(it) => self.call(Kind::New, &it.callee, &it.arguments),
            Js::ImportExpression(it) if it.phase.is_none() => {
                let mut parts = vec![Kind::Verbatim("import".into()).alone(), self.expression(&it.source)];
                parts.extend(it.options.as_ref().map(|options| self.expression(options)));
                Kind::Call { is_optional: false }.with(parts)
            }
            Js::ChainExpression(it) => Kind::Chain.with([match &it.expression {
                ast::ChainElement::CallExpression(it) => {
                    self.call(Kind::Call { is_optional: it.optional }, &it.callee, &it.arguments)
                }
                other => self.member(other.as_member_expression()),
            }]),
            other => self.member(other.as_member_expression()),
        }
    }

    pub(super) fn member(&mut self, member: Option<&ast::MemberExpression>) -> Node {
        match member {
            Some(ast::MemberExpression::ComputedMemberExpression(it)) => {
                self.of(Kind::Index { is_optional: it.optional }, [&it.object, &it.expression])
            }
            Some(ast::MemberExpression::StaticMemberExpression(it)) => {
                self.of(Kind::Member { name: it.property.name.as_str().into(), is_optional: it.optional }, [&it.object])
            }
            Some(ast::MemberExpression::PrivateFieldExpression(it)) => {
                let name = it.field.span.source_text(self.text).into();
                self.of(Kind::Member { name, is_optional: it.optional }, [&it.object])
            }
            None => self.refuse(NEW_SYNTAX),
        }
    }

    fn template(&mut self, template: &ast::TemplateLiteral) -> Node {
        let raw = template.quasis.iter().map(|text| text.value.raw.as_str().to_owned()).collect();
        Kind::Template(raw).with(template.expressions.iter().map(|part| self.expression(part)).collect::<Vec<_>>())
    }

    fn call(&mut self, kind: Kind, callee: &Js, arguments: &[ast::Argument]) -> Node {
        let mut parts = vec![self.expression(callee)];
        parts.extend(arguments.iter().map(|argument| match argument {
            ast::Argument::SpreadElement(it) => self.of(Kind::Spread, [&it.argument]),
            other => self.optional(other.as_expression()),
        }));
        kind.with(parts)
    }

    fn array(&mut self, array: &ast::ArrayExpression) -> Node {
        let items = array.elements.iter().map(|item| match item {
            ast::ArrayExpressionElement::SpreadElement(it) => self.of(Kind::Spread, [&it.argument]),
            other => self.optional(other.as_expression()),
        });
        Kind::Array.with(items.collect::<Vec<_>>())
    }

    fn object(&mut self, object: &ast::ObjectExpression) -> Node {
        let members = object.properties.iter().map(|member| match member {
            ast::ObjectPropertyKind::SpreadProperty(it) => self.of(Kind::Spread, [&it.argument]),
            ast::ObjectPropertyKind::ObjectProperty(it) => {
                // Unlike `{__proto__: x}`, the shorthand does not set the prototype.
                let is_computed = it.computed || it.shorthand && it.key.is_specific_static_name("__proto__");
                let kind = match it.kind {
                    ast::PropertyKind::Get => Kind::Method("get".into()),
                    ast::PropertyKind::Set => Kind::Method("set".into()),
                    ast::PropertyKind::Init if it.method => Kind::Method("".into()),
                    ast::PropertyKind::Init => Kind::Property,
                };
                kind.with([self.key(&it.key, is_computed), self.expression(&it.value)])
            }
        });
        Kind::Object.with(members.collect::<Vec<_>>())
    }

    pub(super) fn key(&mut self, key: &ast::PropertyKey, is_computed: bool) -> Node {
        let key = match key {
            ast::PropertyKey::StaticIdentifier(it) => Kind::Text(it.name.as_str().into()).alone(),
            ast::PropertyKey::PrivateIdentifier(it) => self.verbatim(it.span),
            other => self.optional(other.as_expression()),
        };
        if is_computed { Kind::Computed.with([key]) } else { key }
    }

    pub(super) fn function(&mut self, function: &ast::Function) -> Node {
        let Some(body) = &function.body else { return self.refuse(NEW_SYNTAX) };
        let flavor = Flavor { is_arrow: false, is_async: function.r#async, is_generator: function.generator };
        let name = function.id.as_ref().map(|id| self.name(&id.name)).unwrap_or_default();
        let parameters = self.parameters(&function.params);
        Kind::Function(flavor).with([name, parameters, self.body(&body.directives, &body.statements)])
    }

    fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression) -> Node {
        let flavor = Flavor { is_arrow: true, is_async: arrow.r#async, is_generator: false };
        let parameters = self.parameters(&arrow.params);
        let body = match &arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => self.body(&body.directives, &body.statements),
            value => Kind::Block.with([Kind::Return.with([self.optional(value.as_expression())])]),
        };
        Kind::Function(flavor).with([Node::default(), parameters, body])
    }

    pub(super) fn class(&mut self, class: &ast::Class) -> Node {
        if !class.decorators.is_empty() {
            return self.refuse(NEW_SYNTAX);
        }
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        let name = class.id.as_ref().map(|id| self.name(&id.name)).unwrap_or_default();
        let mut parts = vec![name, self.optional(class.heritage.as_ref().map(|parent| &parent.expression))];
        parts.extend(class.body.body.iter().map(|member| self.class_member(member)));
        self.is_strict = was_strict;
        Kind::Class.with(parts)
    }

    fn class_member(&mut self, member: &ast::ClassElement) -> Node {
        match member {
            ast::ClassElement::StaticBlock(it) => Kind::StaticBlock.with([self.body(&[], &it.body)]),
            ast::ClassElement::MethodDefinition(it) if it.decorators.is_empty() => {
                let access = match it.kind {
                    ast::MethodDefinitionKind::Get => "get",
                    ast::MethodDefinitionKind::Set => "set",
                    _ => "",
                };
                let words = format!("{} {access}", if it.r#static { "static" } else { "" });
                Kind::Method(words.trim().into()).with([self.key(&it.key, it.computed), self.function(&it.value)])
            }
            ast::ClassElement::PropertyDefinition(it) if it.decorators.is_empty() => {
                let parts = [self.key(&it.key, it.computed), self.optional(it.value.as_ref())];
                Kind::Field { is_static: it.r#static }.with(parts)
            }
            _ => self.refuse(NEW_SYNTAX),
        }
    }
}
