fn main() -> std::process::ExitCode {
    gemcube_cli::run(std::env::args_os().collect()).into()
}
