// Gives each pre-rendered figure its controls. Frames are listed with the last one moving fastest.
for (const [number, root] of document.querySelectorAll(".fairnb-explore[data-frames]").entries()) {
  if (root.matches(".ready")) continue;
  root.classList.add("ready");
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const style = "display:flex;flex-wrap:wrap;align-items:center;gap:0 .8em;max-width:40em";

  const slider = ({ label, stops, start }) => {
    const input = make("input", { type: "range", max: stops.length - 1, value: start, ariaLabel: label });
    input.style = "flex:2 0 11em;height:2em;cursor:pointer";
    // A width that fits the longest value keeps the track still while it is dragged.
    const value = make("b", { style: `flex:0 1 ${Math.max(6, ...stops.map((stop) => stop.length))}ch;min-width:0` });
    const read = () => {
      input.ariaValueText = value.textContent = stops[input.value];
      return input.valueAsNumber;
    };
    const name = make("span", { style: "flex:1 0 13em;max-width:100%" }, label);
    return { row: make("label", { style }, name, input, value), read };
  };

  const buttons = ({ label, stops, start }, place) => {
    const name = `explore-${number}-${place}`;
    const inputs = stops.map((_, i) => make("input", { type: "radio", name, value: i, checked: i === start }));
    const look = "margin:0;padding:.3em 0;white-space:nowrap;cursor:pointer";
    const choices = inputs.map((input, i) => make("label", { style: look }, input, ` ${stops[i]}`));
    const row = make("div", { style, role: "radiogroup", ariaLabel: label }, make("span", {}, `${label}:`), ...choices);
    return { row, read: () => inputs.findIndex((input) => input.checked) };
  };

  const settings = JSON.parse(root.dataset.controls);
  const controls = settings.map((setting, place) => (setting.names ? buttons : slider)(setting, place));
  const panel = make("div", {}, ...controls.map(({ row }) => row));
  for (const input of panel.querySelectorAll("input")) {
    input.autocomplete = "off";
    // Without this, JupyterLab takes the arrow keys for its own shortcuts.
    input.setAttribute("data-lm-suppress-shortcuts", "true");
  }
  // On the site each frame has a second form, for a phone.
  const frames = root.dataset.frames.split(" ").map((frame) => frame.split("|"));
  const [picture, phone] = [root.querySelector("img"), root.querySelector("source")];
  const show = () => {
    const [wide, narrow] = frames[controls.reduce((n, { read }, i) => n * settings[i].stops.length + read(), 0)];
    if (phone) phone.srcset = narrow;
    picture.src = wide;
  };
  panel.addEventListener("input", show);
  // There the frames are files, which are fetched once a reader takes hold of a control.
  const form = () => (phone && matchMedia(phone.media).matches ? 1 : 0);
  const preload = () => (root.preloaded = frames.map((frame) => make("img", { src: frame[form()] })));
  panel.addEventListener("input", preload, { once: true });
  root.querySelector("p").replaceWith(panel);
  show();
  // Going back to a page can put a control where it was, with no event.
  addEventListener("pageshow", () => setTimeout(show));
}
