//! The derive for `game_core::Position`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, Ident, parse_quote};

pub(crate) fn derive(DeriveInput { ident, mut generics, data, .. }: DeriveInput) -> TokenStream {
    let items = match &data {
        Data::Struct(data) => of_struct(&Shape::new(&quote!(Self), &data.fields)),
        Data::Enum(data) if !data.variants.is_empty() => {
            let shape = |variant: &syn::Variant| {
                let name = &variant.ident;
                Shape::new(&quote!(Self::#name), &variant.fields)
            };
            of_enum(&data.variants.iter().map(shape).collect::<Vec<_>>())
        }
        _ => TokenStream::new(),
    };
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::game_core::Position));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters ::game_core::Position for #ident #arguments #bounds { #items }
    }
}

/// The code for a struct, or for one variant of an enum.
struct Shape {
    axes: TokenStream,
    bits: TokenStream,
    /// It binds the fields to the `names`.
    pattern: TokenStream,
    names: Vec<Ident>,
    members: Vec<syn::Member>,
    read: TokenStream,
}

impl Shape {
    fn new(path: &TokenStream, fields: &Fields) -> Self {
        let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
        let members: Vec<_> = fields.members().collect();
        let names: Vec<_> = (0..types.len()).map(|place| format_ident!("field_{place}")).collect();
        Self {
            axes: quote!(::game_core::internal::axes_of_fields(&[#(<#types as ::game_core::Position>::AXES),*])),
            bits: quote!(::game_core::internal::bits_of_fields(&[#(<#types as ::game_core::Position>::PACKED_BITS),*])),
            pattern: quote!(#path { #(#members: #names),* }),
            read: quote!(#path { #(#members: ::game_core::Position::read_coordinates(take)?),* }),
            names,
            members,
        }
    }

    fn write(&self) -> TokenStream {
        let names = &self.names;
        quote!(#(::game_core::Position::write_coordinates(#names, put);)*)
    }

    fn packed(&self) -> TokenStream {
        let pack = |bits, name| quote!(::game_core::internal::pack(#bits, #name));
        self.names.iter().fold(quote!(0_u128), pack)
    }

    fn owned_bytes(&self) -> TokenStream {
        let Self { pattern, names, .. } = self;
        quote!(#pattern => 0 #(+ ::game_core::Position::owned_bytes(#names))*,)
    }
}

/// The items of the trait, from their bodies.
fn items([axes, bits, write, read, packed, owned_bytes]: [TokenStream; 6]) -> TokenStream {
    quote! {
        const AXES: ::core::option::Option<usize> = #axes;
        const PACKED_BITS: ::core::option::Option<u32> = #bits;

        #[inline(always)]
        fn write_coordinates(&self, put: &mut impl ::core::ops::FnMut(i64)) {
            match self { #write }
        }

        #[inline(always)]
        fn read_coordinates(take: &mut impl ::core::ops::FnMut() -> i64) -> ::core::option::Option<Self> {
            ::core::option::Option::Some(#read)
        }

        #[inline(always)]
        fn packed(&self) -> u128 {
            match self { #packed }
        }

        #[inline]
        fn owned_bytes(&self) -> usize {
            match self { #owned_bytes }
        }
    }
}

fn of_struct(shape: &Shape) -> TokenStream {
    let Shape { axes, bits, pattern, members, read, .. } = shape;
    let (write, packed) = (shape.write(), shape.packed());
    let items = items([
        axes.clone(),
        bits.clone(),
        quote!(#pattern => { #write }),
        read.clone(),
        quote!(#pattern => #packed),
        shape.owned_bytes(),
    ]);
    quote! {
        #items

        #[inline(always)]
        fn write_shift(&self, to: &Self, put: &mut impl ::core::ops::FnMut(i64)) {
            #(::game_core::Position::write_shift(&self.#members, &to.#members, put);)*
        }
    }
}

/// The first coordinate numbers the variant. Its fields come next, and zeros fill the rest.
fn of_enum(variants: &[Shape]) -> TokenStream {
    let [mut write, mut read, mut packed] = [(); 3].map(|()| TokenStream::new());
    let tag_bits = variants.len().next_power_of_two().ilog2();
    for (number, shape) in (0_i64..).zip(variants) {
        let Shape { axes, pattern, read: own, .. } = shape;
        let padding =
            quote!(1 + #axes.unwrap_or(0)..<Self as ::game_core::Position>::AXES.unwrap_or(0));
        let (fields, bits) = (shape.write(), shape.packed());
        write.extend(quote!(#pattern => { put(#number); #fields for _ in #padding { put(0); } }));
        read.extend(quote!(#number => { let own = #own; for _ in #padding { take(); } own }));
        packed.extend(quote!(#pattern => #bits << #tag_bits | #number as u128,));
    }
    let axes = variants.iter().map(|shape| &shape.axes);
    let bits = variants.iter().map(|shape| &shape.bits);
    items([
        quote!(::game_core::internal::axes_of_variants(&[#(#axes),*])),
        quote!(::game_core::internal::bits_of_variants(&[#(#bits),*])),
        write,
        quote!(match take() { #read _ => return ::core::option::Option::None }),
        packed,
        variants.iter().map(Shape::owned_bytes).collect(),
    ])
}
