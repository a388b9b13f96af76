const widget = this.closest(".reactkit-widget");
const reply = widget.querySelector("textarea");
widget.tabIndex = -1;

// While a button has the focus, JupyterLab takes letters as commands: X cuts the cell.
widget.onkeydown = (event) => {
  const command = event.ctrlKey || event.metaKey || event.altKey;
  if (event.key.length === 1 && !command) event.stopPropagation();
};

// After a press, the focus goes where the next key is wanted, and never with a vanishing button.
widget.onclick = (event) => {
  if (event.target.closest(".reactkit-once")) widget.focus({ preventScroll: true });
  else if (event.target.closest("button")) reply?.focus();
};

if (reply) {
  reply.onkeydown = (event) => {
    if (event.key !== "Enter" || !event.shiftKey) return;
    event.preventDefault();
    const send = widget.querySelector("button");
    send.focus(); // the box hands over its text when it loses the focus
    send.click();
  };
}
