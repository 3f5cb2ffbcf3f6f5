//! `bind WASM FOLDER` writes the JavaScript bindings, and the module as gzip. Unlike an installed `wasm-bindgen`, it is
//! always of the crate's version.

fn main() -> anyhow::Result<()> {
    let [_, wasm, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: bind WASM FOLDER")
    };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(wasm).web(true)?.typescript(false).remove_name_section(true).generate(folder)?;
    let module = std::path::Path::new(folder).join("gemcube_studio_bg.wasm");
    // Zopfli packs some 4% tighter than `gzip -9`.
    let options = zopfli::Options { iteration_count: 3.try_into()?, ..Default::default() };
    let packed = std::fs::File::create(module.with_added_extension("gz"))?;
    zopfli::compress(options, zopfli::Format::Gzip, std::fs::File::open(&module)?, packed)?;
    Ok(std::fs::remove_file(module)?)
}
