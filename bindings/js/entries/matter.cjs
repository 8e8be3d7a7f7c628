module.exports = require("../dist/index.cjs").matter;
