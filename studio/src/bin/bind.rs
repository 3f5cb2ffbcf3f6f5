//! `bind FOLDER WASM...` writes each module's JavaScript bindings, and the module as gzip. Unlike an installed
//! `wasm-bindgen`, it is always of the crate's version.

use std::path::{Path, PathBuf};

fn main() -> anyhow::Result<()> {
    let [_, folder, modules @ ..] = &std::env::args_os().map(PathBuf::from).collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: bind FOLDER WASM...")
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = modules.iter().map(|wasm| scope.spawn(|| bind(wasm, folder))).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn bind(wasm: &Path, folder: &Path) -> anyhow::Result<()> {
    let name = wasm.file_stem().unwrap_or_default().to_string_lossy();
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(wasm).web(true)?.typescript(false).remove_name_section(true).generate(folder)?;
    let module = folder.join(format!("{name}_bg.wasm"));
    // Zopfli packs some 4% tighter than `gzip -9`.
    let options = zopfli::Options { iteration_count: 3.try_into()?, ..Default::default() };
    let packed = std::fs::File::create(module.with_added_extension("gz"))?;
    zopfli::compress(options, zopfli::Format::Gzip, std::fs::File::open(&module)?, packed)?;
    Ok(std::fs::remove_file(module)?)
}
