//! Structures that Rust and WGSL share, declared once so that their layouts cannot differ.

/// Declares a Rust struct of 32-bit scalars, together with its WGSL declaration as the constant `WGSL`. The struct has
/// no padding; the padding that a uniform buffer needs is added when the buffer is created.
macro_rules! uniform {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ident,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$field_doc])* $visibility $field: $kind,)*
        }

        #[cfg(feature = "gpu")]
        impl $name {
            $visibility const WGSL: &str =
                concat!("struct ", stringify!($name), " {", $(" ", stringify!($field), ": ", stringify!($kind), ",",)* " }\n");
        }

        $(const _: () = assert!(size_of::<$kind>() == 4);)*
    };
}

pub(crate) use uniform;
