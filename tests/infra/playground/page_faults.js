// What makes a page hard to use on a phone, by keyboard or with a screen reader.
() => {
  const controls = "a, button, select, textarea, input:not([type=hidden])";
  const shown = [...document.querySelectorAll(controls)];
  const box = (each) => (each.closest("label") ?? each).getBoundingClientRect();
  const name = (each) => each.ariaLabel || each.labels?.[0]?.innerText || each.innerText.trim()
    || each.querySelector("img")?.alt;
  const light = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((each) => each / 255)
    .map((each) => each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4)
    .reduce((sum, each, n) => sum + each * [0.2126, 0.7152, 0.0722][n], 0.05);
  const ground = (each) => {
    const colour = getComputedStyle(each).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(each.parentElement) : colour;
  };
  const unreadable = [...document.body.querySelectorAll("*")].filter((each) => {
    const style = getComputedStyle(each), ratio = light(style.color) / light(ground(each));
    const isPoor = Math.max(ratio, 1 / ratio) < 4.5 || parseFloat(style.fontSize) < 16;
    return each.innerText?.trim() && isPoor;
  });
  return [
    ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : []),
    ...(document.querySelectorAll("h1").length === 1 ? [] : ["not one heading"]),
    ...shown.filter((e) => box(e).height < 44 || box(e).width < 44).map((e) => `small: ${name(e)}`),
    ...shown.filter((each) => !name(each)).map((each) => `nameless: ${each.outerHTML}`),
    ...unreadable.map((each) => `hard to read: ${each.innerText}`),
  ];
}
