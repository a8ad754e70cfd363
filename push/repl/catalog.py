"""The commands' names and help, which completion needs before the engine has loaded."""

# For each command, this gives its arguments and what it does.
COMMANDS = {
    "help": ("[NAME]", "List these commands, or explain an instruction."),
    "instructions": ("", "List the dialect's instructions."),
    "stacks": ("[STACK]", "Show the stacks, or one of them in full."),
    "undo": ("", "Take back the last line that changed anything."),
    "reset": ("", "Empty the stacks, and forget the names, inputs and dialect."),
    "dialect": ("[NAME]", "Show or change the dialect."),
    "limits": ("[OPTION VALUE]", "Show the limits and options, or set one."),
    "inputs": ("[LITERAL...]", "Set the values that in1, in2 and so on push."),
    "save": ("FILE", "Save the stacks, names, inputs and limits in a text file."),
    "load": ("FILE", "Restore a saved session, or run a program."),
    "import": ("MODULE", "Add your own instructions, from a module or a .py file."),
    "python": ("[CODE]", "Write code, or the last line, as a Python function of the inputs."),
    "trace": ("[CODE]", "Run code, or the last line again, with a line for each step."),
    "debug": ("[CODE]", "Pause code, or the last line again, before its first step."),
    "step": ("[N]", "Take one step, or N steps. While paused, Enter takes one too."),
    "back": ("[N]", "Go back one step, or N steps."),
    "continue": ("", "Run to the next breakpoint, or to the end."),
    "rewind": ("", "Go back to the last breakpoint, or to the start."),
    "stop": ("", "Drop the rest of the paused code, and keep the stacks."),
    "break": ("[NAME...]", "Pause before these instructions, or list the breakpoints."),
    "unbreak": ("[NAME...]", "Remove these breakpoints, or all of them."),
    "quit": ("", "Leave the REPL, as Ctrl-D does."),
}
SHORT = {"h": "help", "s": "step", "b": "back", "c": "continue", "q": "quit", "exit": "quit"}


def summary() -> str:
    """Write the text that `:help` prints."""
    lines = [f"  {f':{name} {takes}':<24}{meaning}" for name, (takes, meaning) in COMMANDS.items()]
    opening = (
        "Type Push code, such as (2 3 +). The stacks carry over, with their tops on the right."
    )
    return "\n".join(
        [opening, *lines, "The short forms are :h :s :b :c and :q. Tab completes a word."]
    )
