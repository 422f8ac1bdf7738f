//! Makes a closure return from its loops at the first move that settles a position, as a DP does.
//!
//! That skips the rest of the closure, which might have put back some shared state. So it is done only
//! to a closure whose every call is known to have no effect outside it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprCall, ExprMethodCall, Ident, Item, Macro, Pat, PatIdent, parse_quote};

/// Those of `Step`, integers, slices and iterators. No type changes itself through `&self` by one of
/// these names, as a `Cell` does by `take` and `swap`.
const HARMLESS: &str = "to gain again abs abs_diff checked_add checked_div checked_mul checked_sub \
    clamp count_ones div_ceil from ilog2 ilog10 into is_multiple_of isqrt leading_zeros max min pow \
    rem_euclid saturating_add saturating_sub trailing_zeros clone contains first get is_empty last \
    len reverse sort sort_unstable to_vec windows chain cloned collect copied count enumerate \
    into_iter iter iter_mut product rev skip step_by sum zip is_none is_some unwrap unwrap_or";
/// These are harmless if they are given a closure that is written in place.
const TAKING_CLOSURE: &str = "all any filter for_each map retain take_while";

/// The `call`, with early returns in the closure that is its last argument; or `None` to leave it as it is.
pub(crate) fn added_to(call: TokenStream) -> Option<TokenStream> {
    if has_fragment(call.clone()) {
        return None;
    }
    let mut call: ExprCall = syn::parse2(call).ok()?;
    let Expr::Closure(closure) = call.args.last_mut()? else { return None };
    let moves = name_of(closure.inputs.last()?)?;
    let mut body = Body { moves, is_harmless: true, is_in_loop: false, is_in_closure: false };
    body.visit_expr_mut(&mut closure.body);
    body.is_harmless.then(|| call.into_token_stream())
}

/// Whether it has an `$argument` of another macro. Written out again, `$a * 2` would lose the grouping of `$a`.
fn has_fragment(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| {
        matches!(token, TokenTree::Group(own) if own.delimiter() == Delimiter::None || has_fragment(own.stream()))
    })
}

fn name_of(parameter: &Pat) -> Option<Ident> {
    match parameter {
        Pat::Ident(own) => Some(own.ident.clone()),
        Pat::Type(typed) => name_of(&typed.pat),
        _ => None,
    }
}

fn is_among(name: &Ident, names: &str) -> bool {
    names.split(' ').any(|own| name == own)
}

/// Whether a `function` is harmless, or is the name of a struct or a variant.
fn is_harmless(function: &Expr) -> bool {
    let Expr::Path(own) = function else { return false };
    let is_of_type = own.path.segments.len() > 1;
    own.path.segments.last().is_some_and(|last| {
        let name = last.ident.to_string();
        let is_constructor =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        is_constructor || is_of_type && is_among(&last.ident, HARMLESS)
    })
}

struct Body {
    /// The parameter that takes the moves.
    moves: Ident,
    is_harmless: bool,
    is_in_loop: bool,
    /// In an inner closure, `return` would leave only that.
    is_in_closure: bool,
}

impl Body {
    fn is_on_moves(&self, call: &ExprMethodCall) -> bool {
        matches!(&*call.receiver, Expr::Path(own) if own.path.is_ident(&self.moves))
    }
}

impl VisitMut for Body {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let outer = (self.is_in_loop, self.is_in_closure);
        match &*expression {
            Expr::Closure(_) => self.is_in_closure = true,
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => self.is_in_loop = true,
            Expr::Call(call) => self.is_harmless &= is_harmless(&call.func),
            Expr::MethodCall(call) if !self.is_on_moves(call) => {
                let has_closure = matches!(call.args.first(), Some(Expr::Closure(_)));
                self.is_harmless &= is_among(&call.method, HARMLESS)
                    || has_closure && is_among(&call.method, TAKING_CLOSURE);
            }
            Expr::Async(_) | Expr::Unsafe(_) | Expr::Verbatim(_) => self.is_harmless = false,
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expression);
        (self.is_in_loop, self.is_in_closure) = outer;
        if let Expr::MethodCall(call) = expression
            && self.is_on_moves(call)
            && call.method == "add"
            && outer == (true, false)
        {
            let moves = &call.receiver;
            *expression = parse_quote!({ #call; if #moves.is_enough() { return; } });
        }
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        self.is_harmless &= pattern.ident != self.moves;
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, _: &mut Macro) {
        self.is_harmless = false;
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        self.is_harmless &= matches!(item, Item::Const(_) | Item::Use(_));
    }
}
