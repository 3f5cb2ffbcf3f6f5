//! `bind WASM FOLDER` writes the JavaScript bindings. Unlike an installed `wasm-bindgen`, it is always of the crate's
//! version.

fn main() -> anyhow::Result<()> {
    let [_, wasm, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: bind WASM FOLDER")
    };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(wasm).web(true)?.typescript(false).remove_name_section(true).generate(folder)
}
