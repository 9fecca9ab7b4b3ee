import { Chart } from "chart.js";

Chart.defaults.animation = false;
