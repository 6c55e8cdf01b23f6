// One line a command, in the order of --help: COMMAND(x) names `Command x_command()`.
COMMAND(convert)
COMMAND(generate)
