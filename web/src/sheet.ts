// A small dialog of the browser's own, with a text box and one button.
//
// Browsers share, copy and paste only in direct answer to a tap or a click. Our requests come from the worker a moment
// later, so some are refused. This dialog's button then gives a fresh gesture, and its box works everywhere.

export interface Sheet {
  message: string;
  /** The text in the box. If it is null, the box is empty and the user can paste into it. */
  text: string | null;
  /** The main button. `act` is called during its click, with the text in the box. */
  button: { label: string; act(text: string): unknown } | null;
}

// The styles are set on each element, because a viewer's dialog is part of somebody else's page.
const DIALOG_STYLE = `box-sizing: border-box; width: min(28em, 100vw - 24px); margin: auto; padding: 16px;
  border: 1px solid #2a3548; border-radius: 9px; background: #151b26; color: #ccd6e4;
  font: 16px/1.4 system-ui, sans-serif`;
const BOX_STYLE = `box-sizing: border-box; width: 100%; margin: 10px 0; padding: 6px; border: 1px solid #2a3548;
  border-radius: 5px; background: #0b1018; color: inherit; font: inherit; resize: none; word-break: break-all`;
const BUTTON_STYLE =
  "min-height: 44px; margin-right: 8px; padding: 0 20px; border: 0; border-radius: 5px; font: inherit";

function styled<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  style: string,
  text = "",
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

/** Shows the dialog. Resolves once it has closed, to whether its button did its work. */
export function showSheet({ message, text, button }: Sheet): Promise<boolean> {
  const [dialog, words, box] = [
    styled("dialog", DIALOG_STYLE),
    styled("div", "", message),
    styled("textarea", BOX_STYLE),
  ];
  Object.assign(box, { value: text ?? "", readOnly: text !== null, rows: 3, ariaLabel: message });
  box.onfocus = () => box.select();
  dialog.append(words, box);
  if (button) {
    const main = styled("button", `${BUTTON_STYLE}; background: #54c9dd; color: #06141c`, button.label);
    main.autofocus = text !== null;
    main.onclick = async () => {
      try {
        await button.act(box.value);
        dialog.close("done");
      } catch {
        words.textContent = "The browser did not allow that. Select the text, and copy it yourself.";
      }
    };
    dialog.append(main);
  }
  const close = styled("button", `${BUTTON_STYLE}; background: #273143; color: #e6edf5`, "Close");
  close.onclick = () => dialog.close();
  dialog.append(close);
  // The explorer takes every key and paste that reaches the window.
  for (const type of ["keydown", "keyup", "paste"]) dialog.addEventListener(type, (event) => event.stopPropagation());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}
