//! The macros of `game-core`. Use them through that crate.

mod early_return;
mod position;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes a struct or an enum a `Position`, if each of its fields is one.
#[proc_macro_derive(Position)]
pub fn derive_position(input: TokenStream) -> TokenStream {
    position::derive(parse_macro_input!(input)).into()
}

/// Takes a call whose last argument is a closure that lists moves, and ends its loops once the engine
/// has seen enough.
#[proc_macro]
pub fn with_early_return(input: TokenStream) -> TokenStream {
    early_return::added_to(input.clone().into()).map_or(input, Into::into)
}
