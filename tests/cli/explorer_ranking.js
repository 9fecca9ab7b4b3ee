// Prints the explorer's ranking as JSON. test_page_ranking.py bundles this, behind a stand-in for the page.

import {selectPoints} from "../../web/explorer/filter.js";
import {readQuestion} from "../../web/explorer/question.js";
import {rank, recordOf} from "../../web/explorer/ranking.js";

readQuestion();
console.log(JSON.stringify(rank(selectPoints()).flat().map(recordOf)));
