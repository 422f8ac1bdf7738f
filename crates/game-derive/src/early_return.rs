//! Makes a closure return from its loops at the first move that settles a position, as a DP does.

use syn::visit_mut::{VisitMut, visit_expr_mut};
use syn::{Expr, ExprCall, ExprMethodCall, Ident, Item, Pat, parse_quote};

pub(crate) fn add_to(call: &mut ExprCall) {
    if let Some(Expr::Closure(closure)) = call.args.last_mut()
        && let Some(moves) = closure.inputs.last().and_then(name_of)
    {
        Body { moves, is_in_loop: false }.visit_expr_mut(&mut closure.body);
    }
}

fn name_of(parameter: &Pat) -> Option<Ident> {
    match parameter {
        Pat::Ident(own) => Some(own.ident.clone()),
        Pat::Type(typed) => name_of(&typed.pat),
        _ => None,
    }
}

struct Body {
    /// The parameter that takes the moves.
    moves: Ident,
    is_in_loop: bool,
}

impl Body {
    fn adds_move(&self, call: &ExprMethodCall) -> bool {
        matches!(&*call.receiver, Expr::Path(own) if own.path.is_ident(&self.moves))
            && call.method == "add"
            && call.args.len() == 2
    }
}

impl VisitMut for Body {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            // There, `return` would leave something else.
            Expr::Closure(_) | Expr::Async(_) => {}
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => {
                let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
                visit_expr_mut(self, expression);
                self.is_in_loop = was_in_loop;
            }
            Expr::MethodCall(call) if self.is_in_loop && self.adds_move(call) => {
                let moves = &call.receiver;
                *expression = parse_quote!({ #call; if #moves.is_enough() { return; } });
            }
            _ => visit_expr_mut(self, expression),
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
