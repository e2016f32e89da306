// The location picker.

import { byId, h } from "./dom.js";
import { act } from "./store.js";

const PLACES = [
  { title: "台北車站", latitude: 25.0478, longitude: 121.517 },
  { title: "台中公園", latitude: 24.1446, longitude: 120.6839 },
  { title: "赤崁樓", latitude: 22.9975, longitude: 120.2025 },
];

export const askForPlace = () => byId("place-dialog").showModal();

export function setUpPlaces() {
  const form = byId("place-dialog").querySelector("form");
  const fields = form.elements;
  const fill = (place) => {
    for (const [name, value] of Object.entries(place)) fields[name].value = value;
  };
  fill(PLACES[0]);
  byId("places").append(
    ...PLACES.map((place) => h("button", { onclick: () => fill(place) }, place.title)),
  );
  byId("pick-place").addEventListener("click", askForPlace);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    byId("place-dialog").close();
    act({
      kind: "location",
      text: fields.title.value,
      latitude: fields.latitude.valueAsNumber,
      longitude: fields.longitude.valueAsNumber,
    });
  });
}
