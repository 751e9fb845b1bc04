fn main() -> std::process::ExitCode {
    hyperprobe::cli::run()
}
