import { showHeader } from "./header.js";
import { setIcon } from "./icons.js";
import { showInspector } from "./inspector.js";
import { connect } from "./link.js";
import { showMap } from "./map.js";
import { showPlayer } from "./player.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

for (const button of document.querySelectorAll("[data-icon]")) setIcon(button, button.dataset.icon);

export const view = new View();
export const stage = new Stage(view);
new Timeline(view);
showHeader(view);
showInspector(view);
showMap(view);
showPlayer(view);
connect(view);
