fn main() -> std::process::ExitCode {
    gemcube::cli::main()
}
