//! Puts a module's functions in the order of their names, and drops the names. Like functions then lie within gzip's
//! reach of each other, which takes a twentieth off the download.

use std::collections::HashMap;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload, TypeRef,
};

struct Reordering {
    /// These come first, and stay where they are.
    imported: u32,
    /// The module's own functions, counted from the first of them, in their new order.
    order: Vec<u32>,
    /// By old place among those, the new one.
    places: HashMap<u32, u32>,
}

pub(crate) fn by_name(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut own, mut names) = (0, 0, HashMap::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(functions) => own = functions.count(),
            Payload::CustomSection(section) => names.extend(function_names(&section)?),
            _ => {}
        }
    }
    let mut order: Vec<u32> = (0..own).collect();
    order.sort_by_key(|nth| names.get(&(imported + nth)));
    let (places, mut reordered) = (order.iter().copied().zip(0..).collect(), Module::new());
    Reordering { imported, order, places }.parse_core_module(&mut reordered, Parser::new(0), module)?;
    Ok(reordered.finish())
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(u32, &'a str)>> {
    let mut names = Vec::new();
    if let KnownCustom::Name(parts) = section.as_known() {
        for part in parts {
            if let Name::Function(functions) = part? {
                names = functions
                    .into_iter()
                    .map(|naming| naming.map(|own| (own.index, own.name)))
                    .collect::<Result<_, _>>()?;
            }
        }
    }
    Ok(names)
}

impl Reencode for Reordering {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(index.checked_sub(self.imported).map_or(index, |own| self.imported + self.places[&own]))
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &own in &self.order {
            out.function(types[own as usize]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, section: CodeSectionReader) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|own| self.parse_function_body(out, bodies[own as usize].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}
