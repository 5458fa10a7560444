fn main() -> std::process::ExitCode {
    bjverify::cli::run(std::env::args_os()).into()
}
