// One line a command, in the order of --help: COMMAND(x) names `Command x_command()`.
COMMAND(hide)
COMMAND(verify)
COMMAND(compare)
COMMAND(mine)
COMMAND(select)
COMMAND(convert)
COMMAND(generate)
