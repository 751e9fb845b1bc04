fn main() -> anyhow::Result<()> {
    hyperprobe::cli::run()
}
